# Prints the words that may follow $1, and fails for a word that takes none.
_hostsense_after() {
  case $1 in
# TABLE
    *) return 1 ;;
  esac
}

_hostsense() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='(start)' word offered
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word != record ]] && _hostsense_after "(flags) $word" >/dev/null; then
      command=$word
      break
    fi
  done
  if [[ $previous == --* ]] && offered=$(_hostsense_after "$previous"); then
    :
  elif [[ $current == -* ]]; then
    offered=$(_hostsense_after "(flags) $command")
  else
    offered=$(_hostsense_after "$command")
  fi
  # shellcheck disable=SC2207 # macOS has bash 3, which lacks mapfile.
  COMPREPLY=($(compgen -W "$offered" -- "$current"))
}

complete -o default -F _hostsense hostsense
