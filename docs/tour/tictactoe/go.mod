module example.com/tictactoe

go 1.26.0

require github.com/gestalt/gestalt v0.0.0

replace github.com/gestalt/gestalt => ../../..
