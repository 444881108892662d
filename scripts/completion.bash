# shellcheck shell=bash
# Completion for scanbench. Flags come from the tool's own --help, so they cannot fall behind.
_scanbench() {
  local tool=$1 word=$2 previous=$3 command=() choices=
  local commands="verify tune compare new devices kernels"
  if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]]; then command=("${COMP_WORDS[1]}"); fi

  case $previous in
    --kernel | --from) choices="all $("$tool" kernels 2>/dev/null | grep -xE '[a-z0-9-]+')" ;;
    --type) choices="all u32 i32 f32 u64 i64 f64 u32x2 u32x4 u32x16" ;;
    --op) choices="all add mul min max and or xor affine" ;;
    --mode) choices="all inclusive exclusive reduce" ;;
    --cache) choices="cold warm" ;;
    --device) choices="gpu cpu" ;;
    --format) choices="text markdown junit json" ;;
    --profile) choices="auto none" ;;
    --config) choices="quick ci standard peak" ;;
    *)
      if [[ $word == -* ]]; then
        choices=$("$tool" "${command[@]}" --help | grep -oE '^  (-h,)?--[a-z-]+' | grep -oE -- '--.*')
      elif ((COMP_CWORD == 1)); then
        choices=$commands
      fi
      ;;
  esac

  # In a comma list, only the last item is completed. With no match, bash offers files.
  local last=${word##*,}
  mapfile -t COMPREPLY < <(compgen -P "${word%"$last"}" -W "$choices" -- "$last")
}
complete -o default -F _scanbench scanbench
