package graph

type Question struct {
	Text string `json:"text"`
}

type Draft struct {
	Body  string `json:"body"`
	Score string `json:"score"`
}

type Review struct {
	Body     string `json:"body"`
	Score    int    `json:"score"`
	Reviewer string `json:"reviewer"`
	Note     string `json:"note,omitempty"`
}

type State struct {
	Score    int    `json:"score"`
	Reviewer string `json:"reviewer"`
}

//toolvet:agent name=draft
func Write(q Question) Draft { return Draft{} }

//toolvet:agent name=review
func Check(r Review) Draft { return Draft{} }

//toolvet:tool name=log
func Log() {}

//toolvet:graph
//toolvet:edge __start__ drafr // want `unknown node "drafr"; did you mean "draft"\?`
func Unknown() {}

//toolvet:graph
//toolvet:edge __start__ draft
//toolvet:edge draft __end__
//toolvet:edge log __end__ // want `cannot reach node "log"`
func Unreachable() {}

//toolvet:graph
//toolvet:edge __start__ draft
func Endless() {} // want `no way from __start__ to __end__`

//toolvet:graph
//toolvet:edge __start__ draft
//toolvet:edge draft __end__ when=done
//toolvet:edge draft log when=failed // want `no way from node "log" to __end__`
func DeadEnd() {}

//toolvet:graph
//toolvet:edge __start__ __end__
//toolvet:edge __end__ log // want `leaves the end`
func Backward() {}

//toolvet:graph
//toolvet:edge __start__ draft
//toolvet:edge draft review // want `supplies "score" as string, to review, which needs integer` `does not supply "reviewer"`
//toolvet:edge review __end__
func Starved(q Question) {}

//toolvet:graph state=State
//toolvet:edge __start__ draft
//toolvet:edge draft review
//toolvet:edge review review when="once more"
//toolvet:edge review __end__
func Stateful(q Question) Draft { return Draft{} }

type Batch struct {
	IDs    []string
	Author struct{ Name string }
	Labels map[string]string
	Scores []struct{ Value, Weight int }
}

type Tally struct {
	IDs    []int
	Author struct{ Email string }
	Labels struct{ Topic string }
	Scores []struct{ Value float64 }
}

//toolvet:tool name=tally
func Count(t Tally) {}

//toolvet:graph
//toolvet:edge __start__ tally // want `supplies "IDs\[\]" as string, to tally, which needs integer` `does not supply "Author.Email"`
//toolvet:edge tally __end__
func Nested(b Batch) {}
