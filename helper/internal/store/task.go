package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/record"
	"claude-council/helper/internal/text"
)

// partBytes is what every host can read in one go; Copilot stops at 20 KB.
const partBytes = 17000

// taskPrompt names the file for one part of a task's prompt. Parts count from 1.
func taskPrompt(id string, part int) string {
	if part == 1 {
		return filepath.Join(tasksDir, id+".prompt.md")
	}
	return filepath.Join(tasksDir, fmt.Sprintf("%s.prompt.%d.md", id, part))
}

func taskReply(id string) string { return filepath.Join(tasksDir, id+".reply.md") }

func taskSubmission(id string) string { return filepath.Join(tasksDir, id+".submitted.json") }

// OpenTask writes a task's prompt, in parts if it is long, and fills in the task's paths.
func (d Dir) OpenTask(task record.Task, prompt string) (record.Task, error) {
	task.Prompt, task.Reply = d.File(taskPrompt(task.ID, 1)), d.File(taskReply(task.ID))
	parts := text.SplitMarkdown(prompt, partBytes)
	for i, part := range parts {
		if i+1 < len(parts) {
			part = fmt.Sprintf("%s\n\n[This is part %d of %d. Read the next part before you answer: %s]\n",
				part, i+1, len(parts), d.File(taskPrompt(task.ID, i+2)))
		}
		if i == 0 && len(parts) > 1 {
			part = fmt.Sprintf("[This prompt has %d parts. Each ends with the path of the next; your task is in the last.]\n\n%s", len(parts), part)
		}
		if err := d.Write(taskPrompt(task.ID, i+1), []byte(part)); err != nil {
			return task, err
		}
	}
	return task, nil
}

// Submit stores a reply that the host gave by command. Call it with the run's lock held.
func (d Dir) Submit(id string, s record.Submission) error { return d.writeJSON(taskSubmission(id), s) }

// Submitted reports whether Submit has stored a reply to the task.
func (d Dir) Submitted(id string) bool { return d.Has(taskSubmission(id)) }

// Submission returns the host's reply to a task: the submitted one, or else the
// reply file. ok is false while there is neither, or only a blank file.
func (d Dir) Submission(id string) (s record.Submission, ok bool, err error) {
	err = d.readJSON(taskSubmission(id), &s)
	if !errors.Is(err, fs.ErrNotExist) {
		return s, err == nil, err
	}
	if shared, found := d.sharedDir(); found {
		s, ok, err = shared.replyFile(id)
		if ok || err != nil {
			return s, ok, err
		}
	}
	return d.replyFile(id)
}

// replyFile reads the file that a subagent wrote for a task. ok is false if it is missing or blank.
func (d Dir) replyFile(id string) (s record.Submission, ok bool, err error) {
	data, err := d.Read(taskReply(id), provider.MaxAnswerBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return s, false, nil
	}
	s.Text, _ = text.Decode(data)
	return s, err == nil && strings.TrimSpace(s.Text) != "", err
}

// RemoveReply removes a failed attempt's reply, so that the task can be answered again.
func (d Dir) RemoveReply(id string) error {
	if shared, found := d.sharedDir(); found {
		if err := shared.remove(taskReply(id)); err != nil {
			return err
		}
	}
	return errors.Join(d.remove(taskReply(id)), d.remove(taskSubmission(id)))
}

// SaveReply stores the reply to a task in the run's own directory.
func (d Dir) SaveReply(id, reply string) error { return d.Write(taskReply(id), []byte(reply)) }
