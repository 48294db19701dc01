#compdef kiln
# Commands and options are read from Kiln's own help, so they are always those of the installed version.
local -a choices
if ((CURRENT == 2)); then
    choices=(${(f)"$($words[1] --help | sed -nE '/^Subcommands:/,/^$/ s/^  ([a-z]+) +/\1:/p')"})
    _describe command choices
elif [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($words[1] $words[2] --help 2>/dev/null |
        sed -nE 's/^  (-[A-Za-z],)?(--[a-z-]+)( [^ ]+)? */\2:/p')"})
    _describe option choices
else
    _files
fi
