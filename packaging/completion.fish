# Commands and options are read from Kiln's own help, so they are always those of the installed version.
function __kiln_commands
    kiln --help | sed -nE '/^Subcommands:/,/^$/ s/^  ([a-z]+) +/\1\t/p'
end

function __kiln_options
    kiln (commandline -opc)[2] --help 2>/dev/null | sed -nE 's/^  (-[A-Za-z],)?(--[a-z-]+)( [^ ]+)? */\2\t/p'
end

complete -c kiln -f -n __fish_use_subcommand -a '(__kiln_commands)'
complete -c kiln -f -n 'string match -q -- "-*" (commandline -ct)' -a '(__kiln_options)'
