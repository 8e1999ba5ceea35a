#!/bin/sh
# A fake Gomocup engine that replies with its arguments, one for each move. If the first argument is
# `plain`, the engine does not support swap2.
while read -r line; do
    case $line in
    START* | RECTSTART* | RESTART*) printf 'MESSAGE ready\r\nOK\r' ;;
    END*) exit ;;
    SWAP2BOARD*) [ "$1" != plain ] || echo UNKNOWN ;;
    BEGIN* | TURN* | DONE* | PLAY*)
        [ "$1" != plain ] || shift
        case $1 in
        crash) exit 7 ;;
        hang) exec sleep 60 ;;
        *) printf '\nDEBUG thinking\n%s\n' "$1" ;;
        esac
        shift
        ;;
    esac
done
