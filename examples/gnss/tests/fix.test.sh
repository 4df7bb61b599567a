. tests/serial.sh

feed 'noise' '$GPGGA,081500,3114.220,N,12128.410,E,1,09,0.8,12.0,M,9.5,M,,*4A' '$GPVTG,90.0,T,,M,1.2,N,2.2,K*5A'
expect 'FIX 3114.220,N,12128.410,E'
expect 'STATS FRAMES=2( .*)?'
