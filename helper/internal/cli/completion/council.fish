function __council_offers
    set -l typed (commandline --current-token)
    set -l offers (council complete -- (commandline --tokenize --current-process --cut-at-cursor)[2..] "$typed" 2>/dev/null)
    if set -q offers[1]
        printf '%s\n' $offers
    else
        __fish_complete_path "$typed"
    end
end
complete --command council --no-files --arguments '(__council_offers)'
