# Bash completion for addrfuzz. Commands and flags come from its own help, so they cannot go stale.
# shellcheck shell=bash

_addrfuzz() {
  local program=$1 word=$2 previous=$3 choices
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]\+\) .*/\1/p')
  elif [[ $word == -* ]]; then
    choices=$("$program" "${COMP_WORDS[1]}" --help | sed -n 's/^  \(-h,\)\?\(--[a-z-]\+\).*/\2/p')
  else
    case $previous in
    --isel) choices='sdag gisel' ;;
    --fail-on) choices='miscompile crash hazard disputed none' ;;
    --family) choices=$("$program" fuzz --help | sed -n 's/.*Families: //p' | tr -d ,) ;;
    *) return ;; # Bash then completes file names.
    esac
  fi
  # In a list, only the part after the last comma is completed.
  local done=${word%"${word##*,}"}
  mapfile -t COMPREPLY < <(compgen -P "$done" -W "$choices" -- "${word##*,}")
}

complete -o default -F _addrfuzz addrfuzz
