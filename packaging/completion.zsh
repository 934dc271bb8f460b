#compdef warpwatch
# warpwatch lists what fits the words so far. Where it lists nothing, the shell offers file names.
local -a candidates
candidates=(${(f)"$(${~words[1]} complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a candidates || _files
