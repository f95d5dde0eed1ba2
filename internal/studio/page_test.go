//go:build browser

package studio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gestalt/gestalt/env/datasets"
	"github.com/gestalt/gestalt/env/puzzle"
	"github.com/gestalt/gestalt/internal/atomicfile"
	"github.com/gestalt/gestalt/internal/must"
)

// TestThePage uses every view with the keyboard alone.
func TestThePage(t *testing.T) {
	s := open(t, withStudy)
	b := browse(t, s.url)
	for view, use := range map[string]func(tab, *site){"compose": useCompose, "solve": useSolve, "layers": useLayers, "runs": useRuns, "study": useStudy} {
		t.Run(view, func(t *testing.T) {
			b.T = t
			b.visit(view)
			use(b, s)
			b.until(`!$("[onerror]")`)
		})
	}
}

func useCompose(b tab, _ *site) {
	const firstTwo = `$$("#stage polygon").slice(0, 2).map((p) => p.getAttribute("points")).join()`
	b.until(`$$("#stage polygon").length == 7 && $$("#figures input").length == 3`)
	b.press("#moves :checked", kb.ArrowLeft)
	b.until(`text("#search").includes("Of 34 legal moves") && text("#search").includes("Round 3") && $$("#search .chosen").length == 1`)
	b.look("compose")

	pinned := b.read(firstTwo)
	b.press("#stage polygon:nth-of-type(1)", " ")
	b.press("#stage polygon:nth-of-type(2)", kb.Enter)
	b.press("[name=prompt]", markup+kb.Enter) // tabbing to a field selects its text
	b.until(`text("#compose-status").includes(%q) && $$("#moves input").length == 5`, markup)
	equal(b.T, "pinned pieces", b.read(firstTwo), pinned)

	downloads := b.TempDir()
	must.Have(chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}))
	b.press("[data-format=svg]", kb.Enter)
	var svg []byte
	for start := time.Now(); len(svg) == 0 && time.Since(start) < patience; time.Sleep(50 * time.Millisecond) {
		svg, _ = os.ReadFile(filepath.Join(downloads, "img-src-x-onerror-alert-1-amp-cat.svg"))
	}
	equal(b.T, "polygons downloaded", strings.Count(string(svg), "<polygon"), 7)

	b.press("[name=prompt]", "zzyzx"+kb.Enter)
	b.until(`text("#compose-status[data-state=failed]").includes("knows no word") && $$("#stage polygon").length == 7`)
}

func useSolve(b tab, _ *site) {
	for _, task := range []string{"rpm", "analogy", "odd", "svrt"} {
		b.until(`$("#puzzle").dataset.task == %q`, task)
		b.press("#candidates button:nth-child(2)", kb.Enter)
		b.until(`/You chose 2.*The model chose/.test(text("#verdict")) && $$("#candidates .right").length == 1`)
		b.until(`text("#verdict").includes("Drawn by the model") == %t && text("#verdict").includes("cannot draw") == %t`, task != "svrt", task == "svrt")
		b.until(`$("#workings .code") && $("#workings .heat")`)
		b.look("solve-" + task)
		b.press("[name=task]:checked", kb.ArrowRight)
	}
	b.until(`$("#puzzle").dataset.task == "rpm"`)
	file := filepath.Join(b.TempDir(), markup+".npz")
	check(atomicfile.Write(file, datasets.Sample(puzzle.RPM, seeded(9)).WriteNPZ))
	b.do(chromedp.SetUploadFiles(chromedp.ID("upload"), []string{file}))
	b.until(`text("#solve-status") == %q`, filepath.Base(file))
	b.press("#look-inside", kb.Enter)
	b.until(`text("#layers-status").includes("a puzzle of 16 panels")`)
}

func useLayers(b tab, _ *site) {
	b.until(`$("#layer img")`)
	b.press("[role=treeitem]", kb.Home+kb.ArrowDown)
	b.until(`text("#layer h2") == "policy"`)
	rows := b.read(`$$("[role=treeitem]:not([hidden])").length`)
	b.press("[role=treeitem]", kb.ArrowRight)
	b.until(`$$("[role=treeitem]:not([hidden])").length > %s`, rows)
	for range 100 { // opens each branch and steps in, as far as the first attention map
		if b.read(`$("[aria-selected=true] small")`) == "null" {
			b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowDown))
		}
	}
	b.until(`text("#layer figcaption").startsWith("Attention") && text("#layer").includes("Gradient of the output")`)
	b.look("layers")
}

func useRuns(b tab, s *site) {
	b.until(`!$("#no-runs").hidden`)
	s.addRun("first", 8)
	s.addRun(markup, 6)
	b.until(`$$(".chart polyline").length == 2 && text("#run-list").includes(%q)`, markup)
	s.log("first", 3, 0.125)
	b.until(`text(".legend").includes("0.125") && $$("#samples img").length == 2`)
	b.look("runs")
	b.press("#run-list input", " ")
	b.until(`$$(".chart polyline").length == 1`)
}

func useStudy(b tab, s *site) {
	b.until(`text("#results").includes("Nobody")`)
	b.press("[name=participant]", markup+kb.Enter)
	b.until(`text("#trial-count") == "Pair 1 of 3"`)
	b.look("study-trial")
	b.do(chromedp.KeyEvent(kb.ArrowLeft))
	b.until(`text("#trial-count") == "Pair 2 of 3"`)
	equal(b.T, "answers saved", s.Study.Results().Pooled.N, 1)

	b.press("#pause", kb.Enter)
	b.until(`!$("#lobby").hidden && !$("#outcome").open`)

	b.visit("study") // as after a closed tab
	b.until(`!$("#lobby").hidden`)
	b.press("[name=participant]", markup+kb.Enter)
	b.until(`text("#trial-count") == "Pair 2 of 3"`)
	b.press("[data-side=right]", kb.Enter)
	b.until(`text("#trial-count") == "Pair 3 of 3"`)
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.until(`text("#study-status").includes("Thank you") && $("#outcome").open && text("#results tbody th") == %q`, markup)
	b.look("study")
}
