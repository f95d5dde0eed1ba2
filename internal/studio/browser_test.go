//go:build browser

package studio

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/gestalt/gestalt/internal/must"
)

var shots = flag.String("shots", "", "a folder for screenshots of every view")

// patience is how long a broken page may hold up the test.
const patience = time.Minute

// A tab is a headless Chromium showing a site.
type tab struct {
	*testing.T
	ctx context.Context
	url string
}

// browse starts a browser. The test fails if the page throws, breaks its policy or asks for another site.
func browse(t *testing.T, url string) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")) // the browser's own traffic stays home too
	allocator, quit := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	b := tab{t, ctx, url}
	b.do(chromedp.EmulateViewport(1280, 800))

	console, requests, quiet := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent), make(chan bool)
	go func() {
		for message := range console {
			if message.Type == chromedp.ConsoleException || message.Type == chromedp.ConsoleError && !strings.Contains(message.Text, "status of 400") {
				t.Errorf("%s: %s", message.URL, message.Text)
			}
		}
		quiet <- true
	}()
	go func() {
		for event, err := range requests {
			if err == nil && !strings.HasPrefix(strings.TrimPrefix(event.Request.URL, "blob:"), url) && !strings.HasPrefix(event.Request.URL, "data:") {
				t.Errorf("the page asked for %s", event.Request.URL)
			}
		}
		quiet <- true
	}()
	t.Cleanup(func() {
		chromedp.Cancel(ctx)
		quit()
		<-quiet
		<-quiet
	})
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) visit(view string) {
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"/#"+view))
}

// script lets a test's JavaScript say $(selector), $$(selector) and text(selector).
func script(expression string) string {
	return `{ const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)], text = (s) => $(s)?.textContent ?? "";` + expression + `}`
}

func (b tab) read(expression string) string {
	return must.Have(chromedp.Run(b.ctx, chromedp.Evaluate[string](script("String("+expression+")"))))
}

// until waits for an expression to be true.
func (b tab) until(format string, arguments ...any) {
	b.Helper()
	expression := fmt.Sprintf(format, arguments...)
	for start := time.Now(); b.read("!!("+expression+")") != "true"; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			b.Fatalf("never true: %s\nstatus: %s", expression, b.read(`text("section:not([hidden]) .status")`))
		}
	}
}

// press tabs to an element, as someone with no mouse must, and types there.
func (b tab) press(selector, keys string) {
	b.Helper()
	b.until("$(%q)", selector)
	for tabs := 0; b.read(fmt.Sprintf("document.activeElement.matches(%q)", selector)) != "true"; tabs++ {
		if tabs == 100 {
			b.Fatalf("the keyboard cannot reach %s", selector)
		}
		b.do(chromedp.KeyEvent("\t"))
	}
	b.do(chromedp.KeyEvent(keys))
}

// look checks that the view fits a phone and a desk, and that all its pictures load.
func (b tab) look(name string) {
	b.Helper()
	for _, screen := range []struct {
		width  int64
		scheme string
	}{{360, "dark"}, {1280, "light"}} {
		must.Have(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: screen.scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}}}))
		b.do(chromedp.EmulateViewport(screen.width, 800))
		b.until(`innerWidth == %d && $$("img").every((img) => img.complete && img.naturalWidth)`, screen.width)
		if b.read("document.documentElement.scrollWidth > innerWidth") == "true" {
			b.Errorf("%s scrolls sideways at %d pixels", name, screen.width)
		}
		if *shots != "" {
			picture := must.Have(chromedp.Run(b.ctx, chromedp.FullScreenshot(100)))
			check(os.WriteFile(filepath.Join(*shots, name+"-"+screen.scheme+".png"), picture, 0o666))
		}
	}
}
