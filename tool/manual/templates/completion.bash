# shellcheck shell=bash disable=SC2154 # The build puts the tables in.
# Completion for jfrview.

# Sets the caller's verbs and views, and for the command $1 its flags, values, first and rest.
_jfrview_tables() {
  : TABLES
}

# Adds what $1 lists, plain words and @kinds, as far as it starts with $2.
_jfrview_offer() {
  local kind found=()
  for kind in $1; do
    case $kind in
      @commands) found+=("${verbs[@]%%:*}") ;;
      @views) found+=("${views[@]%%:*}") ;;
      @options) found+=("${flags[@]%%:*}") ;;
      @pids) mapfile -t -O "${#found[@]}" found < <(grep -lsx java /proc/[0-9]*/comm | cut -d/ -f3) ;;
      @sources) _jfrview_offer '@pids @files' "$2" ;;
      @files | @directories)
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "-${kind:1:1}" -- "$2")
        ;;
      *) found+=("$kind") ;;
    esac
  done
  for kind in "${found[@]}"; do
    [[ $kind != "$2"* ]] || COMPREPLY+=("$kind")
  done
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null
}

_jfrview() {
  local verbs views flags=() values=() first='' rest='' word entry i
  local current=${COMP_WORDS[COMP_CWORD]} operands=0 takes_value='' wanted=''
  COMPREPLY=()
  _jfrview_tables "${COMP_WORDS[1]}"
  # Bash splits words at = and :, so these join the word before them to the one after.
  for ((i = 2; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if [[ $word == [=:] ]]; then
      [[ $takes_value ]] || { takes_value=yes wanted=''; }
    elif [[ $takes_value ]]; then
      takes_value=''
    elif [[ $word == --* ]]; then
      for entry in "${values[@]}"; do
        [[ $entry != "$word":* ]] || { takes_value=yes wanted=${entry#*:}; }
      done
    else
      operands=$((operands + 1))
    fi
  done
  if ((COMP_CWORD == 1)); then
    wanted=@commands
  elif [[ $takes_value ]]; then
    current=${current#=}
  elif [[ $current == -* ]]; then
    wanted=@options
  elif ((operands == 0)); then
    wanted=$first
  else
    wanted=$rest
  fi
  _jfrview_offer "$wanted" "$current"
  return 0
}

complete -F _jfrview jfrview
