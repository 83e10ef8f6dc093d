package assistant

import (
	"context"
	"fmt"
	"strings"
)

// A Service looks things up in records that it holds in memory.
type Service struct {
	celsius map[string]float64
	users   map[string]User
}

// NewService returns a service with a few sample records.
func NewService() *Service {
	return &Service{
		celsius: map[string]float64{"oslo": 4, "lisbon": 19},
		users:   map[string]User{"u1": {ID: "u1", Plan: "free"}, "u2": {ID: "u2", Plan: "team", Seats: 12}},
	}
}

// Unit is a scale of temperature.
type Unit string

// The units.
const (
	Celsius    Unit = "celsius"
	Fahrenheit Unit = "fahrenheit"
)

// Weather is the weather at one place.
type Weather struct {
	Temperature float64 `json:"temperature"` // in the unit that was asked for
}

// GetWeather returns the current weather for a city.
//
//toolvet:tool name=get_weather readonly
//toolvet:param unit default=celsius
func (s *Service) GetWeather(
	city string, // its name in English
	unit Unit,
) (Weather, error) {
	degrees, ok := s.celsius[strings.ToLower(city)]
	if !ok {
		return Weather{}, fmt.Errorf("there is no weather station in %s", city)
	}
	if unit == Fahrenheit {
		degrees = degrees*9/5 + 32
	}
	return Weather{degrees}, nil
}

// A User is a customer's account.
type User struct {
	ID    string `json:"id"`
	Plan  string `json:"plan"`
	Seats int    `json:"seats,omitempty"` // on a team plan
}

// GetUser looks up a customer's account.
//
// Returns: The account, or null if there is none.
//
//toolvet:tool name=get_user readonly
//toolvet:param id "the account's ID, such as u1" pattern=^u[0-9]+$
func (s *Service) GetUser(_ context.Context, id string) <-chan *User {
	result := make(chan *User, 1)
	go func() {
		if user, ok := s.users[id]; ok {
			result <- &user
		} else {
			result <- nil
		}
	}()
	return result
}
