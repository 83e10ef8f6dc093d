// Package eval finds the values that can be known from source, and no others.
//
// It lowers functions to a small tree that facts can carry, and interprets that
// tree over values that may be [Unknown]. Where a condition is unknown it takes
// both ways and keeps what they agree on. Whatever is handed to code that it
// cannot follow becomes unknown. Steps, depth and sizes are all bounded.
//
// It knows no framework. A [Model] names the functions and types that matter,
// and each tool that these build or register comes out as an [Event].
//
// Each function that touches the model is evaluated once on its own, with unknown
// arguments. One whose events depend on its arguments is a wrapper: its callers
// evaluate it again, and their events replace its own.
package eval
