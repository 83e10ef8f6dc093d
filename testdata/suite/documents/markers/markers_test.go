package markers

import _ "example.com/suite/shared"

// inTest is never exported, and nor is what only tests import.
//
//toolvet:tool
func inTest() {}
