package registry_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolvet/toolvet/registry"
)

// synctest.Test fails if any goroutine is left blocked, so each of these tests also shows that none leaks.

func TestCancellation(t *testing.T) {
	for name, args := range map[string]string{"act": `{"how": "block"}`, "later": `{"how": "never"}`, "count": `{"to": 99, "pause": true}`} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
			defer cancel()
			if got, err := tool(t, name).Call(ctx, []byte(args)); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s = %s, %v; want the deadline's error", name, got, err)
			}
			time.Sleep(time.Second)
		})
	}
}

func TestCancellationOfDeafFunction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		if _, err := tool(t, "act").Call(ctx, []byte(`{"how": "sleep"}`)); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second {
			t.Errorf("got %v after %s of fake time", err, time.Since(start))
		}
		time.Sleep(time.Hour)
	})
}

func TestStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pending := tool(t, "act").Start(t.Context(), []byte(`{"how": "sleep"}`))
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := pending.Wait(impatient); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the first wait gave %v", err)
		}
		<-pending.Done()
		if got, err := pending.Wait(t.Context()); string(got) != "null" || err != nil {
			t.Errorf("the second wait gave %s, %v", got, err)
		}
	})
}

func TestItems(t *testing.T) {
	for _, c := range []struct {
		tool, args string
		want       []string
	}{
		{"count", `{"to": 2}`, []string{"1 <nil>", "2 <nil>"}},
		{"count", `{"to": 1000000000}`, []string{"1 <nil>", "2 <nil>", "3 <nil>"}},
		{"count", `{"to": 9, "fail_at": 2}`, []string{"1 <nil>", " it failed"}},
		{"later", `{"how": "send"}`, []string{`"sent" <nil>`}},
		{"count", `{}`, []string{" invalid arguments for count: missing property 'to'"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var got []string
			for item, err := range tool(t, c.tool).Items(t.Context(), []byte(c.args)) {
				if got = append(got, fmt.Sprintf("%s %v", string(item), err)); len(got) == 3 {
					break
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s(%s) yields %q, want %q", c.tool, c.args, got, c.want)
			}
		})
	}
}

func TestConcurrentCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		echo, act := tool(t, "echo"), tool(t, "act")
		var group sync.WaitGroup
		for i := range 10_000 {
			group.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				defer cancel()
				var ok bool
				switch i % 4 {
				case 0:
					got, err := echo.Call(ctx, fmt.Appendf(nil, `{"limit": %d}`, i))
					ok = err == nil && strings.HasPrefix(string(got), fmt.Sprintf(`{"limit":%d,`, i))
				case 1:
					_, err := tool(t, "echo").Call(ctx, []byte(`{"limit": "many"}`))
					ok = errors.Is(err, registry.ErrInvalidArguments)
				case 2:
					_, err := act.Call(ctx, []byte(`{"how": "panic"}`))
					ok = err != nil && strings.Contains(err.Error(), "panicked")
				case 3:
					_, err := act.Call(ctx, []byte(`{"how": "block"}`))
					ok = errors.Is(err, context.DeadlineExceeded)
				}
				if !ok {
					t.Errorf("call %d had the wrong outcome", i)
				}
			})
		}
		group.Wait()
	})
}
