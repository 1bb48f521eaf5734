#compdef jfrview

# Sets the caller's verbs and views, and for the command $1 its flags, values, first and rest.
_jfrview_tables() {
  : TABLES
}

# Offers what $1 lists: plain words and @kinds.
_jfrview_offer() {
  local kind
  for kind in ${=1}; do
    case $kind in
      @commands) _describe command verbs ;;
      @views) _describe view views ;;
      @options) _describe option flags ;;
      @pids) compadd -- $(grep -lsx java /proc/<->/comm | cut -d/ -f3) ;;
      @sources) _jfrview_offer '@pids @files' ;;
      @files) _files ;;
      @directories) _files -/ ;;
      *=) compadd -S '' -- $kind ;;
      *) compadd -- $kind ;;
    esac
  done
}

_jfrview() {
  local -a verbs views flags values
  local first rest word entry operands=0 offered=$compstate[nmatches]
  _jfrview_tables $words[2]
  for word in ${words[3,CURRENT-1]}; do
    if [[ -n $entry ]]; then
      entry=
    elif [[ $word == --* ]]; then
      entry=${values[(r)${(b)word}:*]}
    else
      (( ++operands ))
    fi
  done
  if (( CURRENT == 2 )); then
    _jfrview_offer @commands
  elif [[ -n $entry ]]; then
    _jfrview_offer "${entry#*:}"
  elif [[ $PREFIX == --*=* ]]; then
    entry=${values[(r)${(b)PREFIX%%=*}:*]}
    compset -P 1 '*='
    _jfrview_offer "${entry#*:}"
  elif [[ $PREFIX == -* ]]; then
    _jfrview_offer @options
  elif (( operands == 0 )); then
    _jfrview_offer "$first"
  else
    _jfrview_offer "$rest"
  fi
  (( compstate[nmatches] > offered ))
}

_jfrview "$@"
