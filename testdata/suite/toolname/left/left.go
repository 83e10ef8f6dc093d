package left

//toolvet:tool "Goes left." name=twin
func Left() {}
