#compdef lsearch local-search local-browser localsearch

_lsearch_at() {
  case $1 in
# TABLE
    *) return 1 ;;
  esac
}

_lsearch() {
  local command='' place='' flag='' word offers
  local -a before=("${(@)words[2,CURRENT-1]}") described
  if [[ $PREFIX == --*=* ]]; then
    before+=("${PREFIX%%=*}")
    compset -P 1 '*='
  fi
  for word in "${before[@]}"; do
    if [[ -n $flag ]]; then
      flag=''
    elif [[ $word == --* ]] && _lsearch_at "$command/$word" >/dev/null; then
      flag=$command/$word
    elif [[ $word == --* ]] && _lsearch_at "/$word" >/dev/null; then
      flag=/$word
    elif [[ $word == -* ]]; then
      :
    elif [[ -z $place ]] && _lsearch_at "${command:+$command }$word/-" >/dev/null; then
      command=${command:+$command }$word
    else
      command=${command:-search} place=+
    fi
  done
  if [[ -n $flag ]]; then
    offers=$(_lsearch_at "$flag")
  elif [[ $PREFIX == -* ]]; then
    offers=$([[ -n $command ]] && _lsearch_at "$command/-"; _lsearch_at /-)
  else
    offers=$(_lsearch_at "$command/$place")
  fi
  if [[ $offers == '<files>' ]]; then
    _files
  else
    described=(${(f)${offers//$'\t'/:}})
    described=(${described%:})
    _describe lsearch described
  fi
}

if [[ $funcstack[1] == _lsearch ]]; then
  _lsearch "$@"
else
  compdef _lsearch lsearch local-search local-browser localsearch
fi
