_lsearch_at() {
  case $1 in
# TABLE
    *) return 1 ;;
  esac
}

_lsearch() {
  local current=${COMP_WORDS[COMP_CWORD]} command='' place='' flag='' word offers n
  for ((n = 1; n < COMP_CWORD; n++)); do
    word=${COMP_WORDS[n]}
    if [[ $flag ]]; then
      [[ $word == = ]] || flag=''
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
  if [[ $flag ]]; then
    offers=$(_lsearch_at "$flag")
    current=${current#=}
  elif [[ $current == -* ]]; then
    offers=$([[ $command ]] && _lsearch_at "$command/-"; _lsearch_at /-)
  else
    offers=$(_lsearch_at "$command/$place")
  fi
  COMPREPLY=()
  if [[ $offers == '<files>' ]]; then
    compopt -o filenames 2>/dev/null
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$current")
  else
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -W "$offers" -- "$current")
  fi
}

complete -F _lsearch lsearch local-search local-browser localsearch
