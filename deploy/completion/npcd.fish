# Completion for npcd, which says itself what may come next.

function __npcd_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    command --query $program; or return
    set -l lines ($program --complete $words[2..] "$typed" 2>/dev/null)

    # Fish matches what is offered against the whole word, so a value needs its --flag= before it.
    set -l flag (string match --regex -- '^--[^=]*=' "$typed")
    set -l value (string replace --regex -- '^--[^=]*=' '' "$typed")
    switch "$lines[1]"
        case files
            string join \n -- "$flag"(__fish_complete_path "$value")
        case folders
            string join \n -- "$flag"(__fish_complete_directories "$value")
        case words
            string join \n -- "$flag"$lines[2..]
    end
end

complete --command npcd --no-files --arguments '(__npcd_complete)'
