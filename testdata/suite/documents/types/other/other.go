package other

type Node struct {
	Parent *Node `json:"parent"`
}
