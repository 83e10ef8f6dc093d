package track

import "testing"

func TestAtLeast(t *testing.T) {
	for have, want := range map[string]bool{
		"": true, "v0.0.0-20260101000000-abcdefabcdef": true,
		"v1.7.0": true, "v1.10.0": true, "v1.7.0-pre.2": true, "v1.7.0-pre.2.0.20260101000000-abcdefabcdef": true,
		"v1.6.1": false, "v1.6.2-0.20260101000000-abcdefabcdef": false, "v1.6.1-pre.1": false,
	} {
		env := &Env{Input: Input{Versions: map[string]string{"example.com/sdk": have}}}
		if got := env.AtLeast("example.com/sdk", "v1.7.0"); got != want {
			t.Errorf("%q is at least v1.7.0: got %v", have, got)
		}
	}
}
