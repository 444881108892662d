# shellcheck shell=bash
# Completion for scanbench. The tool itself gives its commands, flags and values, so they cannot fall behind.
_scanbench() {
  local tool=$1 word=$2 previous=$3 command=() commands choices
  commands=$("$tool" choices commands 2>/dev/null)
  if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]]; then command=("${COMP_WORDS[1]}"); fi

  if [[ $word == -* ]]; then
    choices=$("$tool" "${command[@]}" --help | grep -oE '^ {2,10}(-h, *)?--[a-z-]+' | grep -oE -- '--.*')
  elif ((COMP_CWORD == 1)); then
    choices=$commands
  elif [[ $previous == --from ]]; then
    choices=$("$tool" choices kernel 2>/dev/null)
  elif [[ $previous == --?* ]]; then
    choices=$("$tool" choices "${previous#--}" 2>/dev/null)
  fi

  # In a comma list, only the last item is completed. With no match, bash offers files.
  local last=${word##*,}
  mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "${choices-}" -- "$last")
}
complete -o default -F _scanbench scanbench
