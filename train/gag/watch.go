package gag

import (
	"context"
	"path/filepath"

	"github.com/gestalt/gestalt/env/picture"
	"github.com/gestalt/gestalt/search/compose"
	"github.com/gestalt/gestalt/train"
)

// sheetGames is how many games a stage's picture shows.
const sheetGames = 24

// watched gives a stage its validation, and has it end by drawing a sheet of games.
func (p *player) watched(stage train.Stage) train.Stage {
	// A tangram's only measure is the reward that is being trained, so only packers keep their best weights.
	if p.critic.task.development[0].problem != nil {
		stage.KeepBest = "success"
	}
	stage.Validate = func(ctx context.Context) (train.Metrics, error) {
		_, metrics, err := p.rehearse(ctx, p.config.SelfPlay.Validation)
		if err == nil {
			metrics["ten_way"] = p.critic.tenWay()
		}
		return metrics, err
	}
	stage.Finish = func(ctx context.Context, folder string) error {
		scenes, _, err := p.rehearse(ctx, min(sheetGames, p.config.SelfPlay.Validation))
		if err != nil {
			return err
		}
		return picture.Save(filepath.Join(folder, stage.Name+".png"), scenes...)
	}
	return stage
}

// rehearse plays one game for each of the first n development examples.
func (p *player) rehearse(ctx context.Context, n int) ([]picture.Scene, train.Metrics, error) {
	examples, rng := p.critic.task.development, p.critic.options.Rand("rehearsal", 0)
	examples = examples[:min(n, len(examples))]
	var requests []compose.Request
	for _, e := range examples {
		requests = append(requests, compose.Request{Prompt: e.prompt(rng), Start: e.start})
	}
	games, err := p.model.Play(ctx, requests, p.config.Model.Search, rng)
	var scenes []picture.Scene
	var score, solved float64
	for i, game := range games {
		scene, success := examples[i].outcome(game)
		scenes, score = append(scenes, scene), score+float64(game.Score)
		if success {
			solved++
		}
	}
	metrics := train.Metrics{"score": score / float64(len(examples))}
	if examples[0].problem != nil {
		metrics["success"] = solved / float64(len(examples))
	}
	return scenes, metrics, err
}
