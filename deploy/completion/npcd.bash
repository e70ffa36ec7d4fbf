# shellcheck shell=bash
# Completion for npcd, which says itself what may come next. It needs the package bash-completion.

_npcd() {
    # shellcheck disable=SC2034 # _init_completion sets all four
    local cur prev words cword
    _init_completion -n =: || return

    local program=${words[0]/#\~\//$HOME/} lines
    mapfile -t lines < <("$program" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
    [[ $cur == --*=* ]] && cur=${cur#*=}
    case ${lines[0]:-} in
    files) _filedir ;;
    folders) _filedir -d ;;
    words)
        lines=("${lines[@]:1}")
        COMPREPLY=("${lines[@]%%$'\t'*}")
        ;;
    esac
}

complete -F _npcd npcd
