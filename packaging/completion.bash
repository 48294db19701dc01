# shellcheck shell=bash
# Commands and options are read from Kiln's own help, so they are always those of the installed version.
_kiln() {
    local kiln=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} choices
    if ((COMP_CWORD == 1)); then
        choices=$("$kiln" --help | sed -nE '/^Subcommands:/,/^$/ s/^  ([a-z]+) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$kiln" "$command" --help 2>/dev/null | sed -nE 's/^  (-[A-Za-z],)?(--[a-z-]+).*/\2/p')
    else
        case $previous in
            --device) choices="auto vulkan $("$kiln" devices | cut -d' ' -f1)" ;;
            --to) choices="metal shadertoy html spirv" ;;
            --math) choices="strict fast portable" ;;
            --codec) choices="h264 h265 vp9 av1 prores ffv1" ;;
            --format) choices="png jpg webp exr mp4 mov mkv webm gif apng y4m" ;;
            --only) choices="video short thumbnail variations description source page" ;;
            job) choices="status run" ;;
            new) choices="episode feedback particles raymarch swiftui fragment kernel shadertoy webgl glslviewer transition isf scene" ;;
            *) return ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _kiln kiln
