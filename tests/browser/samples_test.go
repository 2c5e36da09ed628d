package browser

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"claude-council/helper/council"
	"claude-council/tests/sandbox"
	"claude-council/tests/shop"
)

var pictures = flag.String("pictures", "", "write each sample's page and screenshots to this `directory`")

const sampleCode = `package jobs

// Claim takes the oldest waiting job.
func Claim(ctx context.Context, db *sql.DB, queue string) (Job, error) {
	var job Job
	row := db.QueryRowContext(ctx, "SELECT id, body FROM jobs WHERE queue = '"+queue+"' AND state = 'waiting' LIMIT 1")
	if err := row.Scan(&job.ID, &job.Body); err != nil {
		return job, err
	}
	_, err := db.ExecContext(ctx, "UPDATE jobs SET state = 'running' WHERE id = $1", job.ID)
	return job, err
}
`

// sample is a run with made-up answers, and what its page must show, in order.
type sample struct {
	Protocol council.Protocol
	Question string
	Flags    []string
	Shows    []string
	// The first reply whose seat and pattern fit is given. One without text is a failure.
	Replies []struct{ To, When, Text string }
	// Shop has the sample shop's models answer instead.
	Shop bool
}

func (s sample) answer(seat string, req council.ProviderRequest) council.ProviderReply {
	reply, prompt := council.ProviderReply{Model: seat + "-sample"}, req.Whole()
	if s.Shop {
		reply.Text = shop.Answer(seat, prompt)
	}
	for _, r := range s.Replies {
		when := regexp.MustCompile(r.When)
		if at := when.FindStringSubmatchIndex(prompt); reply.Text == "" && at != nil && (r.To == "" || r.To == seat) {
			reply.Text = string(when.ExpandString(nil, r.Text, prompt, at))
			break
		}
	}
	return reply
}

func TestEveryProtocolHasItsPage(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.yaml")
	if len(files) == 0 {
		t.Fatal("there are no samples")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(name, func(t *testing.T) {
			var sample sample
			data, err := os.ReadFile(file)
			if err := errors.Join(err, yaml.Unmarshal(data, &sample)); err != nil {
				t.Fatal(err)
			}
			var seats []string
			if sample.Shop {
				seats = shop.Seats
			}
			s := newStage(t, sample.answer, seats...)
			run := s.run(sample.Protocol, sample.Question, sample.Flags...)
			run.Warn("This is a sample. Its answers, scores, times and costs are made up, and no model was asked.")
			page := s.page(run)
			if *pictures != "" {
				photograph(t, page, filepath.Join(*pictures, name))
			}
			_, rest, _ := strings.Cut(page, "<body>")
			for _, want := range sample.Shows {
				var found bool
				if _, rest, found = strings.Cut(rest, want); !found {
					t.Fatalf("the page lacks %q, or has it too early", want)
				}
			}
		})
	}
}

func photograph(t *testing.T, page, path string) {
	t.Helper()
	sandbox.New(t).Write(path+".html", page)
	for suffix, args := range map[string][]string{
		".png":       {"--window-size=1200,1475"},
		"-dark.png":  {"--window-size=1200,3200", "--blink-settings=preferredColorScheme=0"},
		"-phone.png": {"--window-size=390,3200"},
	} {
		chromium(t, page, append(args, "--hide-scrollbars", "--screenshot="+path+suffix)...)
	}
	shrink(t, path+".png")
	chromium(t, page, "--no-pdf-header-footer", "--print-to-pdf="+path+".pdf")
}
