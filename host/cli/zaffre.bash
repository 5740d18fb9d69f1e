# shellcheck shell=bash
# Completion for bash, and for zsh after bashcompinit. It reads the program's own --help.

_zaffre() {
    local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} named=() choices i
    for ((i = 1; i < COMP_CWORD && i <= 2; i++)); do
        [[ ${COMP_WORDS[i]} =~ ^[a-z]+$ ]] || break
        named+=("${COMP_WORDS[i]}")
    done
    local before=${COMP_WORDS[COMP_CWORD - 1]}
    [[ $word == -* ]] && before=
    case $before in
    --accel) choices="none model sim usb" ;;
    boards) choices="list test flash rule eeprom" ;;
    --odds) choices="pawn knight rook queen" ;;
    --color) choices="white black" ;;
    --link | --board[1-9]*) choices="fifo uart" ;;
    --sprt-model) choices="logistic normalised" ;;
    *)
        local wanted='[a-z]'
        [[ $word == -* ]] && wanted=--
        [[ $word == -* ]] || ((COMP_CWORD == ${#named[@]} + 1)) || return 0
        choices=$("$program" "${named[@]}" --help 2>/dev/null </dev/null |
            sed -n "s/^  \(${wanted}[a-z0-9-]*\).*/\1/p")
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _zaffre zaffre
