// Package templates holds the pages, as templ components. The content security policy allows no
// inline script, style element or style attribute: data reaches a script by templ.JSONScript.
package templates

//go:generate go tool templ generate -path ..
