module go-hpke

go 1.26
