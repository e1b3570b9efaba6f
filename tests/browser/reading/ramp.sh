echo '{"values": {"top": 6.5}}'
