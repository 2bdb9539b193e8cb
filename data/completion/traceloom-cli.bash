# Completion for Bash. Commands and options are read from the program's own help.
# shellcheck shell=bash

_traceloom_cli() {
  local program=$1 word=$2 option=$3 command=${COMP_WORDS[1]} words

  # Bash splits --view=timeline at the equals sign.
  [ "$word" != = ] || word=
  [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}

  if [ "$COMP_CWORD" -eq 1 ]; then
    words="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z0-9]\+\) .*/\1/p') --help --version"
  elif [ "$option" = --view ] && [ "$command" = tree ]; then
    words='top-down bottom-up flat'
  elif [ "$option" = --view ] && [ "$command" = render ]; then
    words='timeline heatmap flame messages'
  elif [ "$option" = --to ]; then
    words='chrome-json otf2 vtf3 folded'
  elif [[ $word == -* && $command == tau2vtf ]]; then
    words='-a -fa -nomessage -v'
  elif [ "$option" = --symbols ] || [ "$option" = --index-dir ]; then
    compopt +o default -o dirnames
    return
  elif [[ $word == -* ]]; then
    words=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z0-9-]\+\).*/\2/p')
  else
    return
  fi

  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _traceloom_cli traceloom-cli
