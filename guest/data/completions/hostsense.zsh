#compdef hostsense

# Prints the words that may follow $1, and fails for a word that takes none.
_hostsense_after() {
  case $1 in
# TABLE
    *) return 1 ;;
  esac
}

_hostsense() {
  local previous=${words[CURRENT - 1]} subcommand='(start)' word offered
  for word in "${(@)words[2,CURRENT - 1]}"; do
    if [[ $word != record ]] && _hostsense_after "(flags) $word" >/dev/null; then
      subcommand=$word
      break
    fi
  done
  if [[ $previous == --* ]] && offered=$(_hostsense_after "$previous"); then
    :
  elif [[ ${words[CURRENT]} == -* ]]; then
    offered=$(_hostsense_after "(flags) $subcommand")
  else
    offered=$(_hostsense_after "$subcommand")
  fi
  compadd -- ${=offered} || _files
}

if [[ ${funcstack[1]} == _hostsense ]]; then _hostsense "$@"; else compdef _hostsense hostsense; fi
