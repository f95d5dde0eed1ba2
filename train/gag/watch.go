package gag

import (
	"context"
	"math/rand/v2"
	"path/filepath"

	"github.com/gestalt/gestalt/env"
	"github.com/gestalt/gestalt/env/picture"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// sheetGames is how many games a stage's picture shows.
const sheetGames = 24

// watched gives a stage its validation, and has it end by drawing a sheet of games.
func (p *player) watched(stage train.Stage, perform performer) train.Stage {
	// A tangram's only measure is the reward that is being trained, so only packers keep their best weights.
	if p.critic.task.development[0].problem != nil {
		stage.KeepBest = "success"
	}
	stage.Validate = func(ctx context.Context) (train.Metrics, error) {
		_, metrics, err := p.rehearse(ctx, perform, p.config.SelfPlay.Validation)
		if err == nil {
			metrics["ten_way"] = p.critic.tenWay()
		}
		return metrics, err
	}
	stage.Finish = p.sheet(stage.Name, perform)
	return stage
}

// sheet returns a [train.Stage.Finish] that draws figures for development prompts.
func (p *player) sheet(name string, perform performer) func(context.Context, string) error {
	return func(ctx context.Context, folder string) error {
		scenes, _, err := p.rehearse(ctx, perform, min(sheetGames, p.config.SelfPlay.Validation))
		if err != nil {
			return err
		}
		return picture.Save(filepath.Join(folder, name+".png"), scenes...)
	}
}

// rehearse makes one figure for each of the first n development examples.
func (p *player) rehearse(ctx context.Context, perform performer, n int) ([]picture.Scene, train.Metrics, error) {
	examples, rng := p.critic.task.development, p.critic.options.Rand("rehearsal", 0)
	examples = examples[:min(n, len(examples))]
	var prompts []string
	for _, e := range examples {
		prompts = append(prompts, e.prompt(rng))
	}
	figures, metrics, err := perform(ctx, examples, prompts, rng)
	var scenes []picture.Scene
	var solved float64
	for i, figure := range figures {
		scene, success := examples[i].outcome(figure, prompts[i])
		if scenes = append(scenes, scene); success {
			solved++
		}
	}
	if examples[0].problem != nil {
		metrics["success"] = solved / float64(len(examples))
	}
	return scenes, metrics, err
}

// A performer makes a figure for each example from one of its prompts, and may measure them.
type performer func(ctx context.Context, examples []example, prompts []string, rng *rand.Rand) ([]env.Figure, train.Metrics, error)

// perform is the [performer] that plays one game for each.
func (p *player) perform(ctx context.Context, examples []example, prompts []string, rng *rand.Rand) ([]env.Figure, train.Metrics, error) {
	var requests []compose.Request
	for i, e := range examples {
		requests = append(requests, compose.Request{Prompt: prompts[i], Start: e.start})
	}
	games, err := p.games(ctx, requests, p.config.Model.Search, 0, rng)
	var score float64
	for _, game := range games {
		score += float64(game.Score)
	}
	return compose.Figures(games), train.Metrics{"score": score / float64(len(examples))}, err
}
