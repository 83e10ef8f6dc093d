package injection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolvet/toolvet/internal/catalog/rule"
	"github.com/toolvet/toolvet/internal/effect"
	"github.com/toolvet/toolvet/internal/eval/ir"
	"github.com/toolvet/toolvet/internal/sink"
)

// This file chooses the markers and the parser for each kind of sink, and the level of what they show.

// ruleOf returns the rule for a sink, as far as its kind tells.
func ruleOf(d delivery) *rule.Rule {
	switch d.Kind {
	case effect.HTTP:
		return rule.InjectionURLPath
	case effect.SQL:
		return rule.InjectionSQL
	case scriptKind:
		return rule.InjectionScript
	case effect.Command:
		if line := sink.ReadCommand(d.words()); line.Script < 0 {
			return rule.InjectionOption
		} else if !line.IsShell {
			return rule.InjectionScript
		}
		return rule.InjectionShell
	default:
		return rule.InjectionFilePath
	}
}

func (t *trial) judge() *splice {
	switch r := ruleOf(t.usual[0]); r {
	case rule.InjectionURLPath:
		return t.judgeURL()
	case rule.InjectionSQL:
		return t.judgeSQL()
	case rule.InjectionShell:
		return t.send(r, sink.ShellMarkers(t.value), ofCode(sink.CompareShell))
	case rule.InjectionScript:
		if !sink.IsInLiteral(code(t.usual[0]), t.value) {
			return nil
		}
		return t.send(r, sink.ScriptMarkers(t.value), ofCode(sink.CompareScripts))
	case rule.InjectionOption:
		return t.judgeOption()
	default:
		return t.judgeFile()
	}
}

// code returns the text of a delivery that is run: the script among a command's words, or else its target.
func code(d delivery) string {
	if d.Kind != effect.Command {
		return d.text()
	}
	words := d.words()
	if line := sink.ReadCommand(words); line.Script >= 0 {
		return words[line.Script]
	}
	return ""
}

func ofCode(compare func(plain, marked string) sink.Verdict) comparison {
	return func(plain, marked delivery) sink.Verdict { return compare(code(plain), code(marked)) }
}

func (t *trial) judgeURL() *splice {
	compare := ofCode(sink.CompareURLs)
	// Most arguments are either escaped or not checked at all, and one call tells which.
	_, probed := t.call(sink.URLProbe(t.value))
	isEscaped := len(probed) > 0 && !slices.ContainsFunc(probed, func(d delivery) bool { return d.hides(t.key) || compare(t.usual[0], d) != sink.Same })
	usual := t.usual[0].text()
	part := sink.InPath
	if at := strings.LastIndex(usual, t.value); len(probed) > 0 {
		part = sink.PartOf(usual, probed[0].text())
	} else if at >= 0 {
		part = sink.PartOf(usual[:at], usual)
	}
	var s *splice
	switch {
	case isEscaped:
	case part == sink.InQuery:
		return t.send(rule.InjectionURLQuery, sink.QueryMarkers(t.value), compare)
	default:
		s = t.send(rule.InjectionURLPath, sink.PathMarkers(t.value), compare)
	}
	if s != nil {
		s.isInHost = part == sink.InHost
	}
	if route, _, _ := strings.Cut(usual, "?"); s == nil && strings.Contains(route+"/", "/"+t.value+"/") {
		if s = t.send(rule.InjectionDots, []string{sink.Parent}, compare); s != nil && s.arrived.Method != "DELETE" {
			s.level = rule.Note
		}
	}
	return s
}

func (t *trial) judgeSQL() *splice {
	s := t.send(rule.InjectionSQL, sink.SQLMarkers(t.value), ofCode(sink.CompareSQL))
	if s != nil && sink.PlaceInSQL(t.usual[0].text(), t.value) == sink.AsCondition { // it is meant to be SQL
		s.level = rule.Note
	}
	return s
}

func (t *trial) judgeOption() *splice {
	words := t.usual[0].words()
	if sink.IsSubcommand(words, slices.Index(words, t.value)) {
		return nil
	}
	s := t.send(rule.InjectionOption, sink.OptionMarkers(t.value), func(plain, marked delivery) sink.Verdict {
		return sink.CompareOptions(plain.words(), marked.words())
	})
	// An argument that makes several words, as a list or by being split, is there to give options.
	if _, split := t.call(t.value + " " + t.value); s != nil && len(split) > 0 && len(split[0].Words) > len(words) {
		s.level = rule.Note
	}
	return s
}

func (t *trial) judgeFile() *splice {
	name := ir.LastName(t.general.Function)
	takesDirectory := slices.Contains([]string{"RemoveAll", "ReadDir", "Walk", "WalkDir", "Chmod", "Rename"}, name)
	s := t.send(rule.InjectionFilePath, sink.FileMarkers(t.value), func(plain, marked delivery) sink.Verdict {
		verdict := sink.ComparePaths(plain.text(), marked.text(), t.value)
		if verdict == sink.Doubtful {
			return cmp.Or(map[bool]sink.Verdict{true: sink.Changed}[takesDirectory], sink.Same)
		}
		return verdict
	})
	if s != nil && (name == "Stat" || name == "Lstat") { // it shows only whether a file is there
		s.level = rule.Note
	}
	return s
}
