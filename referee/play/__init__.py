"""Fair boards, the robot and the coach. Millimetres only; it uses nothing but `game`."""
