function __lsearch_at
    switch $argv[1]
# TABLE
        case '*'; return 1
    end
end

function __lsearch
    set -l command ''
    set -l place ''
    set -l flag ''
    set -l lead ''
    set -l offers
    set -l current (commandline -ct)
    set -l before (commandline -opc)[2..]
    if string match -q -- '--*=*' "$current"
        set -l parts (string split -m 1 -- = $current)
        set -a before $parts[1]
        set lead $parts[1]=
        set current $parts[2]
    end
    for word in $before
        set -l longer (string trim -- "$command $word")
        if test -n "$flag"
            set flag ''
        else if string match -q -- '--*' $word; and __lsearch_at "$command/$word" >/dev/null
            set flag "$command/$word"
        else if string match -q -- '--*' $word; and __lsearch_at "/$word" >/dev/null
            set flag "/$word"
        else if string match -q -- '-*' $word
            continue
        else if test -z "$place"; and __lsearch_at "$longer/-" >/dev/null
            set command $longer
        else
            test -n "$command"; or set command search
            set place +
        end
    end
    if test -n "$flag"
        set offers (__lsearch_at $flag)
    else if string match -q -- '-*' "$current"
        set offers (__lsearch_at "$command/-") (__lsearch_at /-)
    else
        set offers (__lsearch_at "$command/$place")
    end
    test "$offers" = '<files>'; and set offers (__fish_complete_path "$current")
    printf '%s\n' "$lead"$offers
end

for name in lsearch local-search local-browser localsearch
    complete -c $name -f -a '(__lsearch)'
end
