#!/bin/sh
# Runs hostsense from this folder: a native binary for this machine if there is one, else Node.
# Written by `hostsense pack`.

# Sets $here to the folder of $self.
find_folder() {
  case $self in
    */*) here=${self%/*} ;;
    *) here=. ;;
  esac
}

self=$0
find_folder
while [ -L "$self" ] && target=$(readlink "$self"); do
  case $target in
    /*) self=$target ;;
    *) self=$here/$target ;;
  esac
  find_folder
done

# Makes each profile in this folder known by its name.
for profile in "$here"/*.toml; do
  if [ -f "$profile" ]; then set -- "--with-profile=$profile" "$@"; fi
done

native_name() {
  case $(uname -s 2>/dev/null) in
    Darwin) system=macos ;;
    MINGW* | MSYS* | CYGWIN*) system=windows ;;
    *) system=linux ;;
  esac
  case $(uname -m 2>/dev/null) in
    arm64 | aarch64) processor=aarch64 ;;
    amd64 | x86_64) processor=x86_64 ;;
    *) processor=other ;;
  esac
  printf '%s\n' "hostsense-$system-$processor"
}

# Asks uname only when the folder holds some native binary.
for native in "$here"/hostsense-*; do
  [ -e "$native" ] || break
  native=$here/$(native_name)
  if [ -f "$native" ] && [ -x "$native" ]; then exec "$native" "$@"; fi
  break
done

if [ ! -f "$here/hostsense.mjs" ]; then
  problem="hostsense.mjs is missing from its folder"
  remedy="run the npm package's \`hostsense pack\` on the skill"
elif command -v node >/dev/null 2>&1; then
  exec node -- "$here/hostsense.mjs" "$@"
else
  problem="Node is not on PATH"
  remedy="install Node 20 or later"
fi

printf 'error: hostsense cannot run: %s\n hint: %s, or put an executable native binary named %s beside this script\n' \
  "$problem" "$remedy" "$(native_name)" >&2
# An agent reads exit code 2 from a hook as a veto.
for argument do
  if [ "$argument" = hook ]; then exit 0; fi
done
exit 2
