/* Copied under other names, this stands for an agent, or for a tool that a profile runs.
 *
 *   --version          prints a version
 *   --late FILE        writes FILE after two seconds
 *   --leave FILE       starts a copy of itself with --late FILE, and does not wait for it
 *   PROGRAM ARGS...    runs that, and exits as it does
 */
#include <process.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(int count, const char *const *args) {
    if (count < 2) return 2;
    if (strcmp(args[1], "--version") == 0) return puts("tool 1.2.3") < 0;
    if (strcmp(args[1], "--late") == 0) {
        Sleep(2000);
        return fopen(args[2], "w") == NULL;
    }
    if (strcmp(args[1], "--leave") == 0) return _spawnl(_P_NOWAIT, _pgmptr, "late", "--late", args[2], NULL) == -1;
    return (int)_spawnv(_P_WAIT, args[1], args + 1);
}
