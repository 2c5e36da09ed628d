# scripts/release runs this on a copy of the commit, which it prepares and whose variables it sets.
version: 2
project_name: claude-council

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - main: ./helper/cmd/council
    binary: libexec/council_{{ .Os }}_{{ .Arch }}
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    flags: [-trimpath, -buildvcs=false]
    tags: [urfave_cli_no_docs]
    ldflags: [-s -w]
    # The time of `plain` below, which builds_info does not apply to a binary.
    mod_timestamp: "946684800"
    hooks:
      # The skills archive holds the pin, so it has to be complete before any archive is made.
      post: sh -ec '. scripts/identity; echo "${1##*/} $(sha256 "$1")" >>.claude-plugin/helper.pin' sh "{{ .Path }}"

archives:
  - id: plugin
    name_template: claude-council_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    wrap_in_directory: claude-council
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    # Neither the builder's name nor the time may get into an archive.
    builds_info: &plain { owner: root, group: root, mtime: "2000-01-01T00:00:00Z" }
    files:
      - { src: .claude-plugin/plugin.json, info: *plain }
      - { src: .claude-plugin/marketplace.json, info: *plain }
      - { src: "codex-{{ .Os }}/plugin.json", dst: .codex-plugin/plugin.json, info: *plain }
      - { src: "agents/*.md", info: *plain }
      - { src: "commands/*.md", info: *plain }
      - { src: skills, info: *plain }
      - { src: hooks/hooks.json, info: *plain }
      - { src: "schemas/*.json", info: *plain }
      - { src: "scripts/{council,council-axi,council.cmd,git-hook,hook}", info: *plain }
      - { src: "scripts/{check-status,format-output,query-council,run-council}.sh", info: *plain }
      - { src: docs, info: *plain }
      - { src: "{CHANGELOG.md,LICENSE,README.md}", info: *plain }

  # Unpacked in .agents/skills, this is the skills and one directory that serves them all.
  - id: skills
    name_template: claude-council_{{ .Version }}_skills
    meta: true
    formats: [tar.gz]
    files:
      - { src: standalone, dst: ., info: *plain }
      - { src: "scripts/{council,council.cmd,first-use,hook,identity}", dst: claude-council/scripts, info: *plain }
      - { src: ".claude-plugin/{plugin.json,helper.pin}", dst: claude-council/.claude-plugin, info: *plain }
      - { src: "schemas/*.json", dst: claude-council/schemas, info: *plain }
      - { src: helper, dst: claude-council/helper, info: *plain }
      - { src: "{.gitattributes,LICENSE,go.mod,go.sum,version.go}", dst: claude-council, info: *plain }

checksum:
  disable: true
