# Completion for Bash.
# shellcheck shell=bash

_traceloom() {
  [[ $2 != -* ]] || mapfile -t COMPREPLY < <(compgen -W '--help --version' -- "$2")
}

complete -o default -F _traceloom traceloom
