package codebase

import (
	"context"
	"path"
	"slices"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
)

// This file tells a question about the project from a general one. A wrong yes sends code that
// nobody meant to send, so what is unclear counts as general.

const (
	wholeProject = `repo|repository|code ?base|project|monorepo|source tree`
	partOfCode   = `code|app|application|service|server|library|tool|cli|package|module|crate|program|plugin|implementation|parser|` +
		`handlers?|tests?|test suite|build|config|configuration|api|schema|logic|functions?|scripts?|dependencies|error handling`
	// kindOfProgram counts only after "this", since "our client" is as often a customer.
	kindOfProgram = `client|sdk|daemon|bot|extension|backend|frontend|compiler|editor|proxy|driver|worker`
	helpingVerb   = `does|do|did|is|are|can|will|would|doesn't|don't|isn't|can't|won't`
)

var (
	pointsAtProject = text.Pattern(`\b(?:(?:this|our) (?:` + wholeProject + `)|(?:the|my) code ?base)\b`)
	// asksWhereWe counts only with a verb of code, or with a word that the project has.
	asksWhereWe = text.Pattern(`\b(?:where|which \w+) (?:\w+ ){0,3}(?:do|did|are|does) (?:we|our) (\w+)`)
	// pointsAtCode may also mean what the user has pasted.
	pointsAtCode = text.Pattern(`\bthis (?:` + partOfCode + `|` + kindOfProgram + `)\b|\w here\b|^here,`)
	// pastedInline is code, or a pointer to it, within the question's own line.
	pastedInline = text.Pattern(`\b(?:below|above|following|snippet)\b|[?:]\s.*(?:[=;{\[]|\w\(.*\))`)
	notAPlace    = text.Pattern(`\bhere(?:'s| is| are| (?:in|at|to)\b|[- ]?(?:doc|string))|\b(?:new|beginner|newbie|dev|developer|anyone|anybody|from|help) here\b`)
	ourThing     = text.Pattern(`\bour ((?:[\w-]+ ?){1,3})`)
	codeNoun     = text.Pattern(`^(?:` + partOfCode + `)$`)
	// whatWeDo asks what is so, where "should we" asks for advice.
	whatWeDo  = text.Pattern(`\b(?:do|does|did|are|don't|aren't) we (?:\w+ly |ever |still |already |even )?(\w+)|\b(?:when|if|after|before|where|how) we (\w+)`)
	codeVerbs = wordSet(`accept allow apply block build cache calculate call cancel catch check clean clear close compare compute convert copy count create
		decode default define delete detect determine drop emit encode enforce escape exit fail fall fetch filter flush format generate guard handle ignore
		implement initialize initialise kill limit load lock log look map mark match merge mount normalize normalise open parse pass poll prevent print
		process queue raise read receive redact refuse register reject remove render report reset resolve retry return sanitize save send serialize set skip
		sort split store strip support throw track treat trim truncate validate verify wait warn wrap write`)
	asksForPlace = text.Pattern(`\bwhere (?:is|are|does|do) .{1,80}\b(?:defined|implemented|handled|set|parsed|validated|called|computed|checked|enforced|raised|thrown|registered)\b|` +
		`\b(?:which|what) (?:source file|file|function|method|module|package|class) (?:\w+s|is responsible)\b|\b(?:in|does) the (?:code|source|repo)\b`)
	subject = text.Pattern(`\b(?:(?:why|how|when|where|what|which)(?: \w+){0,2} (?:` + helpingVerb + `)|^(?:does|is|can)|when|if|explain) (the )?([\w-]+)(?:[ ?,]|$)|\bin (the )([\w-]+)\??$`)
	// asksForConcept is said of ideas, which may share a name with a module.
	asksForConcept = text.Pattern(`\b(?:work|mean)\??$|\b(?:pattern|principle|theorem|algorithm|protocol|keyword|operator|statement|header|syscall|should)\b`)
	// asksInGeneral marks a request for advice, or for what holds everywhere.
	asksInGeneral = text.Pattern(`\b(?:in general|generally|usually|typically|best|idiomatic|safely|securely|properly|efficiently|difference between|pros and cons|vs|versus|` +
		`(?:an?|our) (?:new|next|future)|teams?|company|startup|should (?:i|we|you)|(?:do|can|would) (?:i|you))\b`)
	properNoun  = text.Pattern(`[\w,] +([A-Z][a-z]\w*)\b(?:[^(]|$)`)
	inSomething = text.Pattern(`\b(?:[Ii]n|[Dd]oes|from) ([\w+#]+)(?:[^\w(.]|\.\W|\.?$)|(\w+)'s\b`)
	// technologies are often written in lower case, or open a sentence. Others are known by their capital letter.
	technologies = wordSet(`android angular ansible apache aws azure bash browser browsers c cargo chrome css curl django dns docker dom express flask gcc gcp git github golang
		gradle graphql grpc html http https ios java javascript jest js jvm k8s kafka kernel kotlin kubectl kubernetes linux macos maven mongodb mysql nginx node nodejs npm numpy oauth
		pandas php pip pnpm postgres postgresql pytest python rails react redis ruby rust spring sql sqlite ssh stdlib svelte swift systemd tcp terraform tls typescript ubuntu udp unix
		vim vite vue webpack windows yarn zsh`)
	// usualNames are those of a directory or a file in any project, or of a standard library's module.
	usualNames = wordSet(`api app apps backend bin build client cmd code common core demo dev dist doc docs example examples frontend home internal lib main master packages pkg
		project repo scripts server source src test tests tmp tools util utils web work workspace
		compiler context error errors file files fmt heap io json math os path process re stack string strings sync sys time type types`)
	// usualFiles are the stems of files that a question may name without meaning this project's.
	usualFiles = wordSet(`__init__ __main__ agents app build cargo changelog claude cmakelists compose conftest contributing docker-compose dockerfile gemfile go index jsconfig
		lib license main makefile manage mod package package-lock pnpm-lock pnpm-workspace pom pyproject readme requirements settings setup tox tsconfig yarn`)
	// libraryNames belong to a language, though many projects define them too.
	libraryNames = wordSet(`MarshalJSON ServeHTTP TestMain UnmarshalJSON addEventListener componentDidMount hasOwnProperty isArray removeEventListener
		setTimeout setUp tearDown toJSON valueOf`)
	manifestName = text.Pattern(`(?m)^(?:module +|name *= *"|  "name": *")(?:\S*/)?([A-Za-z][\w.-]{2,})(?:/v\d+)?(?:"|\s*$)`)
	option       = text.Pattern(`(?:^|[^\w-])--([a-z][a-z-]{3,})`)
)

// Question is what a user asks.
type Question struct {
	Text string
	// Attached is the text that comes with it, such as a plan or a log.
	Attached string
	// Notes are what a host says of the conversation. Unlike what is attached, they are never what "here" means.
	Notes string
	// Folder is the name of the project's root.
	Folder string
}

// wording is a question, prepared for the tests of IsAbout.
type wording struct {
	// prose has no pasted code, and lower is prose in lower case.
	prose, lower string
	names        []string
	modules      map[string]bool
}

var fenced = text.Pattern("(?s)```.*?(?:```|$)")

// newWording prepares the start of a question. It knows nothing of the project yet.
func newWording(question string) wording {
	const mostBytes = 20000
	prose := fenced().ReplaceAllString(text.Head(strings.ReplaceAll(question, "’", "'"), mostBytes), " ")
	return wording{prose: prose, lower: strings.ToLower(strings.Join(strings.Fields(prose), " ")), modules: map[string]bool{}}
}

// IsAbout reports whether a question is plainly about the project.
func (v *View) IsAbout(ctx context.Context, q Question) (bool, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	own := v.filter(func(f *file) bool { return !filetype.IsInternalOrVendored(f.path) })
	if v.namesPath(q.Text, own) || v.namesPath(q.Notes, own) || v.namesPath(q.Attached, own) {
		return true, nil
	}
	w := newWording(q.Text)
	source := slice.Filter(own, func(f *file) bool { return f.standing() == 1 })
	for _, f := range source {
		for name := range strings.SplitSeq(strings.ToLower(path.Dir(f.path)+"/"+stem(f.path)), "/") {
			w.modules[strings.TrimLeft(name, "_")] = !usualNames[name] && !technologies[name]
		}
	}
	var err error
	if w.names, err = v.projectNames(ctx, q.Folder); err != nil {
		return false, err
	}
	if ours, err := v.namesOurDependency(ctx, w); ours || err != nil {
		return ours, err
	}
	hasPasted := q.Attached != "" || strings.Contains(q.Text, "```") || pastedInline().MatchString(w.lower)
	switch {
	case pointsAtProject().MatchString(w.lower), w.hasProjectAsSubject(), w.asksWhereWeDo():
		return true, nil
	case !hasPasted && pointsAtCode().MatchString(notAPlace().ReplaceAllString(w.lower, "")), w.speaksOfOurCode():
		return true, nil
	case w.isSetElsewhere():
		return false, nil
	case !hasPasted && slices.ContainsFunc(reworkedNames(w.lower), func(name string) bool { return w.modules[name] }):
		return true, nil
	case !w.isGeneral() && (!hasPasted && asksForPlace().MatchString(w.lower) || w.asksWhatWeDo() || w.hasModuleAsSubject()):
		return true, nil
	}
	if defines, err := v.definesAny(ctx, w, source); defines || err != nil {
		return defines, err
	}
	return v.describesCode(ctx, w, source)
}

// namesPath reports whether a text has the path of a file or a directory, or a file's name that is not a usual one.
func (v *View) namesPath(prose string, own []*file) bool {
	return slices.ContainsFunc(pathMention().FindAllStringSubmatch(prose, maxMentions), func(match []string) bool {
		name := path.Clean(strings.ReplaceAll(match[1], `\`, "/"))
		base, _, _ := strings.Cut(strings.ToLower(name), ".")
		isUsual := !strings.Contains(name, "/") && (usualFiles[base] || technologies[base] || strings.Contains(name, ".config."))
		return !isUsual && base != "" && slices.ContainsFunc(own, func(f *file) bool {
			return (f.path == name || strings.HasSuffix(f.path, "/"+name) || strings.HasPrefix(f.path, name+"/")) && !v.denies(f)
		})
	})
}

// projectNames are what the project is called, in lower case: by its folder, by its manifests, and by the command that it builds.
func (v *View) projectNames(ctx context.Context, folder string) ([]string, error) {
	// Nothing of them is shown, so the policy, which is costly to prepare, is not asked.
	manifests, err := v.Raw(ctx, func(name string) bool {
		return slices.Contains([]string{"go.mod", "package.json", "pyproject.toml", "Cargo.toml"}, name)
	})
	names := []string{folder}
	for _, content := range manifests {
		if match := manifestName().FindStringSubmatch(content); match != nil {
			names = append(names, match[1])
		}
	}
	// The command of "acme-deploy" is often cmd/deploy.
	for _, f := range v.files {
		dir, name := path.Split(path.Dir(f.path))
		if path.Base(dir) == "cmd" && slices.ContainsFunc(names, func(whole string) bool { return strings.HasSuffix(whole, "-"+name) }) {
			names = append(names, name)
		}
	}
	return slice.Filter(slice.Map(names, strings.ToLower), func(name string) bool { return len(name) > 2 && !usualNames[name] }), err
}

// hasProjectAsSubject reports whether the project's name stands where a name would, since it may also be a plain word.
func (w wording) hasProjectAsSubject() bool {
	return slices.ContainsFunc(w.names, func(name string) bool {
		for at := 0; ; at += len(name) {
			i := strings.Index(w.lower[at:], name)
			if i < 0 {
				return false
			}
			at += i
			before, after := w.lower[:at], w.lower[at+len(name):]
			if lastWord(before) != "" || firstWord(after) != "" && after[0] != '_' || compares().MatchString(before+"\x00"+after) {
				continue
			}
			if leadsToName().MatchString(before) || text.HasAnyPrefix(after, "'s", "_") || technologies[name] || strings.Contains(w.prose, " "+strings.ToUpper(name[:1])+name[1:]) {
				return true
			}
		}
	})
}

var (
	leadsToName = text.Pattern(`(?:^|` + "`" + `|\b(?:does|did|is|can|will|would|doesn't|isn't|can't|won't|when|if|while|after|before|why|how|where|in|inside|by|of|on|for|from|that|makes?|run|running|stops?|lets?) ['"]?)$`)
	compares    = text.Pattern(`\b(?:or|vs\.?|versus|than|between|learn|over) \x00|\x00,? (?:or|vs|versus|better|worth|\w+ than|compares?|(?:a )?good)\b|\b(?:should (?:i|we) (?:use|pick|choose|adopt)|a new)\b`)
)

// speaksOfOurCode recognises "our retry logic", but neither "our team" nor "our new service".
func (w wording) speaksOfOurCode() bool {
	return slices.ContainsFunc(ourThing().FindAllStringSubmatch(w.lower, -1), func(match []string) bool {
		for word := range strings.FieldsSeq(match[1]) {
			switch {
			case commonWords[word] || asksInGeneral().MatchString("our "+word):
				return false
			case codeNoun().MatchString(word) || w.modules[word] && !w.isGeneral():
				return true
			}
		}
		return false
	})
}

// asksWhereWeDo recognises "Where do we set the timeout?", but not "Where do we go for lunch?".
func (w wording) asksWhereWeDo() bool {
	match := asksWhereWe().FindStringSubmatch(w.lower)
	if match == nil {
		return false
	}
	verb := strings.TrimSuffix(match[1], "ing")
	return codeVerbs[verb] || codeVerbs[verb+"e"] || codeNoun().MatchString(verb) || slices.Contains([]string{"use", "us", "keep", "put", "decide"}, verb) || w.namesModule()
}

// asksWhatWeDo recognises "Do we validate the port?", but not "How do we hire a good engineer?".
func (w wording) asksWhatWeDo() bool {
	return slices.ContainsFunc(whatWeDo().FindAllStringSubmatch(w.lower, -1), func(match []string) bool {
		verb := match[1] + match[2]
		root := strings.TrimSuffix(verb, "ing")
		return codeVerbs[root] || codeVerbs[root+"e"] || match[1] != "" && slices.Contains([]string{"use", "using", "do", "have", "run", "decide", "pick", "know", "find"}, verb) &&
			(!strings.Contains(w.lower, "how do we") || w.namesModule())
	})
}

// namesModule reports whether a word of the question is the name of a source file or of its directory.
func (w wording) namesModule() bool {
	return slices.ContainsFunc(terms(w.lower), func(term string) bool { return w.modules[term] || w.modules[term+"s"] })
}

var reworks = text.Pattern(`\b(?:refactor|restructure|rework|rewrite|simplify|untangle|clean up) (?:the|our|my) (\w+)`)

// reworkedNames lists what the module may be called that a question wants reworked: for
// "How should I refactor the authentication flow?", anything from auth to authentication.
func reworkedNames(lower string) (names []string) {
	const shortestAbbreviation = 4
	for _, match := range reworks().FindAllStringSubmatch(lower, maxMentions) {
		word := text.Head(match[1], 30)
		for end := min(len(word), shortestAbbreviation); end <= len(word); end++ {
			names = append(names, word[:end])
		}
	}
	return slice.Filter(names, func(name string) bool { return !usualNames[name] })
}

// hasModuleAsSubject recognises "Why is stats slow?", but neither "What is caching?" nor "How do hooks work?".
func (w wording) hasModuleAsSubject() bool {
	return !asksForConcept().MatchString(w.lower) && slices.ContainsFunc(subject().FindAllStringSubmatch(strings.ReplaceAll(w.lower, "`", ""), -1), func(match []string) bool {
		name, isDefinite := match[2]+match[4], match[1]+match[3] != ""
		return w.modules[name] && !commonWords[name] && !strings.HasPrefix(match[0], "what is") && (isDefinite || aboutBehaviour().MatchString(w.lower))
	})
}

var aboutBehaviour = text.Pattern(`\b(?:slow|fail(?:s|ing)?|crash(?:es|ing)?|hang(?:s|ing)?|broken|flaky|panic(?:s|king)?|returns?|prints?|exits?|handles?|decides?|skips?|ignores?|package|module|command)\b`)

// isForeign reports whether a word is the name of something other than the project.
func (w wording) isForeign(word string) bool {
	lower := strings.ToLower(word)
	isCapitalised := len(word) > 1 && word != lower && word[1:] == lower[1:]
	return !slices.Contains(w.names, lower) && (technologies[lower] || isCapitalised && !w.modules[lower] && !commonWords[lower])
}

// isSetElsewhere recognises "in Go" and "React's".
func (w wording) isSetElsewhere() bool {
	return slices.ContainsFunc(inSomething().FindAllStringSubmatch(w.prose, -1), func(match []string) bool { return w.isForeign(match[1] + match[2]) })
}

// isGeneral reports whether the question asks for advice, or names another product.
func (w wording) isGeneral() bool {
	for _, word := range words(w.lower) {
		if w.isForeign(word) {
			return true
		}
	}
	return asksInGeneral().MatchString(w.lower) ||
		slices.ContainsFunc(properNoun().FindAllStringSubmatch(w.prose, -1), func(match []string) bool { return w.isForeign(match[1]) })
}

// definesAny reports whether the project's source defines a name or an option in the question.
func (v *View) definesAny(ctx context.Context, w wording, source []*file) (bool, error) {
	owners, isGeneral := map[string]string{}, w.isGeneral()
	var names, options []string
	for _, mention := range nameMention().FindAllString(w.prose, maxMentions) {
		owner, name := parseName(mention)
		// A single word is too often a language's, or a tool's.
		isPlain := !strings.Contains(strings.Trim(name, "_"), "_") && (len(name) < 2 || name[1:] == strings.ToLower(name[1:]) || name == strings.ToUpper(name))
		// The member in Type.member may be inherited or a field, so the type alone counts too.
		if isType := len(owner) > 2 && owner != strings.ToLower(owner); isType && !everydayWords[owner] && !technologies[strings.ToLower(owner)] {
			names = append(names, owner)
		}
		if slices.Contains(w.names, owner) {
			owner = ""
		} else if usualNames[owner] || isPlain && owner == "" && name == strings.ToLower(name) && len(name) < 6 {
			continue
		}
		isAnybodys := everydayWords[name] || libraryNames[name] || technologies[strings.ToLower(name)] || isPlain && isGeneral
		if len(name) > 2 && !isKeyword(name) && (!isAnybodys || w.modules[owner]) {
			names, owners[name] = append(names, name), owner
		}
	}
	if !isGeneral {
		options = slice.Map(option().FindAllStringSubmatch(w.prose, maxMentions), func(match []string) string { return match[1] })
	}
	if len(names)+len(options) == 0 {
		return false, nil
	}
	source, err := v.load(ctx, source, maxLoadedBytes)
	for name, found := range occurrences(source, names, maxOccurrences) {
		if slices.ContainsFunc(found, func(o occurrence) bool { return v.isOwnDefinition(o, name, owners[name]) }) {
			return true, err
		}
	}
	return slices.ContainsFunc(options, func(name string) bool {
		return slices.ContainsFunc(source, func(f *file) bool {
			return strings.Contains(f.raw, `"--`+name+`"`) || strings.Contains(name, "-") && strings.Contains(f.raw, `"`+name+`"`)
		})
	}), err
}

// isOwnDefinition reports whether an occurrence defines what the question means by owner.name.
func (v *View) isOwnDefinition(o occurrence, name, owner string) bool {
	if !o.role.defines() || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return false
	}
	s := v.confirm(o, name)
	switch {
	case s == nil:
		return false
	case owner != "":
		return isModule(s.path, owner) || s.holds(o.line, owner) || strings.EqualFold(s.owner(o.line), owner)
	default:
		// Any type may have a method of one word.
		line := s.lines[o.line]
		isMethod := line != unindented(line) || strings.HasPrefix(line, "func (")
		return !isMethod || strings.Contains(name, "_") || name[1:] != strings.ToLower(name[1:])
	}
}
