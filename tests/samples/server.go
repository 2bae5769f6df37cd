// Package server answers requests.
package server

import (
	"fmt"
	store "example.com/shop/internal/store"
)

const (
	// Port is the default.
	Port = 8080
	Host = "localhost"
)

var ErrClosed = fmt.Errorf("closed")

// Server holds the routes.
type Server[T any] struct {
	db *store.DB
}

type Handler interface {
	Serve(r Request) error
}

// Start listens.
func (s *Server[T]) Start(
	port int,
) error {
	var tries = 3
	return listen(port, tries)
}

func New() Handler {
	return &Mux{}
}
