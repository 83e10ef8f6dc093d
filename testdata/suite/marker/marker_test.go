package marker

// fake is checked like any other.
//
//toolvet:tool titel=Fake // want `unknown key "titel"`
func fake() {}
