package right

//toolvet:tool "Goes right." name=twin
func Right() {}
