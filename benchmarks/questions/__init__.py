"""How the coding agents' questions fare by voice."""
