_council() {
	local words offer
	# bash divides words at = and :, so the line is divided again at spaces alone.
	IFS=$' \t\n' read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
	[[ ${COMP_LINE:0:COMP_POINT} != *[[:space:]] ]] || words+=('')
	local typed=${words[${#words[@]} - 1]}
	COMPREPLY=()
	while IFS= read -r offer; do
		COMPREPLY+=("${offer#"${typed%"$2"}"}")
	done < <(council complete -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _council council
