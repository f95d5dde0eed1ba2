package main

import (
	"errors"

	"github.com/gestalt/gestalt/internal/device"
)

type doctorCommand struct{}

func (doctorCommand) Run(f *flags) error {
	report, err := device.Examine()
	if err != nil {
		return err
	}
	if err := f.report(report); err != nil {
		return err
	}
	if f.Device == "cuda" && report.Auto != "cuda" {
		return errors.New("--device cuda: there is no GPU that can be used")
	}
	return nil
}
