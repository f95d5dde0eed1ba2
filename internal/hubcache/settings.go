package hubcache

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// settings are the environment variables of huggingface_hub that apply here.
type settings struct {
	endpoint, cache, token string
	offline                bool
	askTimeout             time.Duration // for learning a file's version
	stallTimeout           time.Duration // for each part of a download
}

func readSettings() (s settings, err error) {
	home := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join("~", ".cache")), "huggingface"))
	s.endpoint = strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	s.offline = isTrue(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE")))
	if s.cache, err = expand(cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"), filepath.Join(home, "hub"))); err != nil {
		return s, fmt.Errorf("no cache folder: set HF_HOME (%w)", err)
	}
	if !isTrue(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		path, _ := expand(cmp.Or(os.Getenv("HF_TOKEN_PATH"), filepath.Join(home, "token")))
		stored, _ := os.ReadFile(path) // most users have none
		s.token = strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), string(stored)))
	}
	if s.askTimeout, err = timeout("HF_HUB_ETAG_TIMEOUT"); err == nil {
		s.stallTimeout, err = timeout("HF_HUB_DOWNLOAD_TIMEOUT")
	}
	return s, err
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(value))
}

// expand replaces variables and a leading ~, as a shell would have.
func expand(path string) (string, error) {
	path = os.ExpandEnv(path)
	if !strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, path[1:]), err
}

func timeout(variable string) (time.Duration, error) {
	const usual, year = 10, 365 * 24 * 60 * 60
	value := cmp.Or(os.Getenv(variable), "0")
	seconds, err := strconv.ParseUint(value, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is %q, want a whole number of seconds", variable, value)
	}
	return time.Duration(min(cmp.Or(seconds, usual), year)) * time.Second, nil
}
