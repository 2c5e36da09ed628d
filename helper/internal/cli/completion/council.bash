_council() {
	local IFS=$'\n'
	COMPREPLY=($(council complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _council council
